const { context, trace } = require("@opentelemetry/api");
const { AsyncLocalStorageContextManager } = require("@opentelemetry/context-async-hooks");
const { registerInstrumentations } = require("@opentelemetry/instrumentation");
const { ExpressInstrumentation } = require("@opentelemetry/instrumentation-express");
const { HttpInstrumentation } = require("@opentelemetry/instrumentation-http");
const sdk = require("@opentelemetry/sdk-trace");

const exporter = new sdk.InMemorySpanExporter();
const spanProcessors = [new sdk.SimpleSpanProcessor({ exporter })];
trace.setGlobalTracerProvider(new sdk.TracerProvider({ spanProcessors }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
registerInstrumentations({
  instrumentations: [new HttpInstrumentation(), new ExpressInstrumentation()],
});

// One line for each span, without what differs between runs: ids, times and ports.
process.once("beforeExit", () => {
  const spans = exporter.getFinishedSpans();
  const names = new Map(spans.map((span) => [span.spanContext().spanId, span.name]));
  for (const { attributes, instrumentationScope, name, parentSpanContext } of spans) {
    const stable = Object.entries(attributes).filter(([key]) => !/\.port$|^url\.full$/.test(key));
    const parent = names.get(parentSpanContext?.spanId) ?? "nothing";
    console.log(`${instrumentationScope.name}: ${name}, under ${parent}`, JSON.stringify(stable));
  }
});
