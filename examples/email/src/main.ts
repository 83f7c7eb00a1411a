import { alertTeam } from "./alerts.js";

await alertTeam("storage", "Disk 90% full", true);
