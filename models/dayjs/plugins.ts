// The model of dayjs already allows for what its own plugins do.
import { keep, standsFor } from "ts-surety/model";

standsFor({ "dayjs/plugin/**": "^1.10" });

export default function plugin(options?: unknown): void {
  keep(options);
}
