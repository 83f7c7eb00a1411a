import { ValidationPipe } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import * as ledger from "ts-surety/ledger";
import { AppModule } from "./app.module";
import { startStripeServer } from "./local/stripe-server";

async function bootstrap(): Promise<void> {
  const url = process.env.DATABASE_URL;
  ledger.configure(url ? { url } : { dataDir: "surety-ledger" });
  await startStripeServer();
  const app = await NestFactory.create(AppModule);
  app.useGlobalPipes(new ValidationPipe({ whitelist: true, transform: true }));
  app.enableShutdownHooks();
  await app.listen(process.env.PORT ?? 3000, process.env.HOST ?? "127.0.0.1");
  console.log(`Try: curl --json '{"amount": 1500, "reason": "dented"}' ${await app.getUrl()}/orders/kettle/refunds`);
}

void bootstrap();
