const cluster = require("node:cluster");
const { once } = require("node:events");
const { get } = require("./client.cjs");

async function primary() {
  const workers = [cluster.fork(), cluster.fork()];
  const [[{ port }]] = await Promise.all(workers.map((worker) => once(worker, "listening")));
  for (const item of ["tea", "coffee"]) {
    console.log(await get(port, `/stock/${item}`));
  }
  for (const worker of workers) {
    worker.disconnect();
    console.log("a worker ended:", ...(await once(worker, "exit")));
  }
}

if (cluster.isPrimary) {
  primary();
} else {
  require("./app.cjs").listen(0, "127.0.0.1");
}
