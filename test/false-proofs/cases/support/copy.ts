import { owner } from "./owner.js";

export default owner;
