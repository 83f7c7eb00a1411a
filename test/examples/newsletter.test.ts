import path from "node:path";
import { expect, test } from "vitest";
import { link } from "../../scripts/scratch-project.mjs";
import { codes, Project, ROOT, TSPC } from "../build/project.js";

function installed() {
  const project = Project.example("newsletter");
  const { dependencies } = JSON.parse(project.read("package.json"));
  for (const name of Object.keys(dependencies).filter((each) => each !== "ts-surety")) {
    link(path.join(ROOT, "node_modules", name), project.path(`node_modules/${name}`));
  }
  link(TSPC, project.path("node_modules/.bin/tspc"));
  return project;
}

test("npm start proves the job, mails each consenting user once and writes the report", async () => {
  expect(await installed().exec("npm", "start", "--silent")).toMatchObject({
    status: 0,
    output:
      "mail for one@example.com\nmail for two@example.com\nout/reports/spring.txt: Sent to 2 of 4 consenting users.\n",
  });
});

test("a query that has lost its filter is refuted", async () => {
  const build = await installed().exec("npm", "run", "--silent", "fail");
  expect(build.output).toContain(
    'sendNewsletter can break email.recipientsFrom("users", "email", { consented: true })',
  );
  expect(codes(build)).toEqual(["error 990001"]);
});
