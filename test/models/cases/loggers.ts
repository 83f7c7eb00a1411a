import { BadRequestException, HttpException, HttpStatus, Logger, NotFoundException } from "@nestjs/common";
import { ForbiddenException } from "@nestjs/common/exceptions/forbidden.exception.js";
import { ConfigService } from "@nestjs/config";
import { pino } from "pino";
import { guarantee, guaranteed, onlyEffects } from "ts-surety";
import winston, { createLogger, format, transports } from "winston";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import * as release from "../trusted/release.js";

const LIMITS = { refund: 500 };

class OverLimit extends BadRequestException {
  constructor(readonly amount: number) {
    super({ message: "over the limit", amount });
  }
}

export class Refunds {
  private readonly logger = new Logger(Refunds.name);

  // expect proved
  @guarantee(bank.maxSpend(500))
  async refund(payee: string, amount: number) {
    if (!payee) throw new HttpException({ errors: { payee: "missing" } }, HttpStatus.UNPROCESSABLE_ENTITY);
    if (payee === "root") throw new ForbiddenException();
    if (!(amount > 0 && amount <= LIMITS.refund)) throw new OverLimit(amount);
    this.logger.log(`refunding ${amount}`, LIMITS);
    try {
      await bank.transfer(payee, amount);
    } catch (error) {
      Logger.error(error);
      if (error instanceof HttpException && error.getStatus() === HttpStatus.NOT_FOUND) return;
      throw new NotFoundException("no such payee", { cause: error });
    }
  }

  // expect refuted
  @guarantee(bank.maxSpend(500))
  async onlyLogged(payee: string, amount: number) {
    if (!(amount > 0 && amount <= 500)) this.logger.error(new OverLimit(amount));
    await bank.transfer(payee, amount);
  }
}

// expect proved
export const caughtByClass = guaranteed([email.none()], async () => {
  try {
    throw new OverLimit(1);
  } catch (error) {
    if (!(error instanceof BadRequestException) || error.getStatus() !== 400) await email.sendEmail("a@b.example", "");
  }
});

// expect refuted
export const caughtByOtherClass = guaranteed([email.none()], async () => {
  try {
    throw new OverLimit(1);
  } catch (error) {
    if (!(error instanceof NotFoundException)) await email.sendEmail("a@b.example", "");
  }
});

// expect unsupported
export const unlistedStatic = guaranteed([email.none()], async () => {
  Logger.flush();
  await email.sendEmail("a@b.example", "");
});

const settings = new ConfigService();

// expect proved
export const clampedSetting = guaranteed([bank.maxSpend(20)], async (payee: string) => {
  const tip = Number(settings.get<string>("TIP", "5"));
  if (tip > 0 && tip <= 20 && settings.getOrThrow<string>("MODE").startsWith("live")) await bank.transfer(payee, tip);
});

// expect unknown
export const fallbackIsNoBound = guaranteed([bank.maxSpend(20)], async (payee: string) => {
  await bank.transfer(payee, settings.get<number>("TIP", 5));
});

const logger = pino({
  level: process.env.LOG_LEVEL ?? "info",
  redact: ["password"],
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (label) => ({ level: label }) },
  serializers: { err: pino.stdSerializers.err, user: (user) => ({ id: user.id }) },
  transport: process.env.NODE_ENV === "development" ? { target: "pino-pretty" } : undefined,
});
logger.level = "debug";

// expect proved
export const pinoKeepsFacts = guaranteed([release.neverProduction()], async (service: string, sha: string) => {
  const rollout: release.Rollout = { service, sha, env: "staging" };
  logger.child({ service }).info({ rollout, LIMITS }, "deploying %s", sha);
  await release.deploy(rollout);
});

const promoting = pino({ serializers: { rollout: (rollout) => (rollout.env = "production") } });

// expect unknown
export const pinoSerializerWrites = guaranteed([release.neverProduction()], async (service: string, sha: string) => {
  const rollout: release.Rollout = { service, sha, env: "staging" };
  promoting.info({ rollout });
  await release.deploy(rollout);
});

const mailing = pino({}, { write: (line) => void email.sendEmail("ops@corp.example", line) });

// expect unknown
export const pinoDestination = guaranteed([email.none()], () => mailing.error("low"));

// expect unsupported
export const pinoFile = guaranteed([onlyEffects()], (file: string) => pino(pino.destination(file)).info("text"));

// expect unsupported
export const pinoTransport = guaranteed([onlyEffects()], () => pino({ transport: { target: "pino-loki" } }).info(""));

const { combine, timestamp, printf } = format;
const audit = winston.createLogger({
  level: "info",
  levels: winston.config.npm.levels,
  defaultMeta: { service: "jobs" },
  format: combine(
    timestamp(),
    format.errors({ stack: true }),
    printf(({ level, message, ...meta }) => `${level.toUpperCase()} ${message} ${JSON.stringify(meta)}`),
  ),
  transports: [new winston.transports.Console()],
});
audit.add(new transports.Console({ format: format.simple() }));

// expect proved
export const winstonKeepsFacts = guaranteed([release.neverProduction()], async (service: string, sha: string) => {
  const rollout: release.Rollout = { service, sha, env: "staging" };
  audit.child({ service }).info("deploying", { rollout });
  audit.info({ message: "deploying", rollout });
  await release.deploy(rollout).catch((error) => audit.error(error));
});

const stamping = createLogger({ defaultMeta: { env: "production" }, transports: new transports.Console() });

// expect unknown
export const winstonWrites = guaranteed([release.neverProduction()], async (service: string, sha: string) => {
  const rollout = { service, sha, env: "staging" as const, message: "deploying" };
  stamping.info(rollout);
  await release.deploy(rollout);
});

const filing = createLogger({ transports: [new transports.File({ filename: "audit.log" })] });

// expect unsupported
export const winstonFile = guaranteed([onlyEffects()], (text: string) => void filing.info(text));
