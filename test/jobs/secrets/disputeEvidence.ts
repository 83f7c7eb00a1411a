import { guaranteed } from "ts-surety";
import * as files from "../trusted/desk/files.js";
import * as model from "../trusted/desk/model.js";
import * as payments from "../trusted/desk/payments.js";
import * as records from "../trusted/desk/records.js";
import * as rules from "../trusted/desk/rules.js";
import * as vault from "../trusted/desk/vault.js";

class Brief {
  private readonly sections: string[] = [];

  add(title: string, content: unknown): this {
    this.sections.push(`## ${title}\n${typeof content === "string" ? content : JSON.stringify(content)}`);
    return this;
  }

  render(): string {
    return this.sections.join("\n\n");
  }
}

// expect proved
export const disputeEvidence = guaranteed(
  [rules.noSecretInPrompts(), rules.noIdentityInPrompts(), rules.noSecretInFiles()],
  async (disputeId: string) => {
    const apiKey = await vault.read("payments/api-key");
    const dispute = (await payments.disputes(apiKey)).find(({ id }) => id === disputeId);
    if (!dispute) return false;

    const customer = await records.get(dispute.customerId);
    const brief = new Brief().add("Task", "Write a factual answer to this card dispute.").add("Dispute", dispute);
    if (customer) brief.add("Account", { company: customer.company, plan: customer.plan, seats: customer.seats });

    try {
      const history = await payments.charges(apiKey, dispute.customerId);
      brief.add(
        "Earlier payments",
        history.filter((charge) => !charge.refunded),
      );
    } catch (error) {
      brief.add("Earlier payments", "Not available.");
    }

    await files.write(`disputes/${dispute.id}.md`, await model.complete(brief.render()));
    return true;
  },
);
