import { register } from "node:module";
import "./setup.cjs";

register("@opentelemetry/instrumentation/hook.mjs", import.meta.url);
