const http = require("node:http");
const { text } = require("node:stream/consumers");

/**
 * @param {number} port
 * @param {string} path
 * @returns {Promise<string>} The status and the body.
 */
exports.get = async (port, path) => {
  const response = await new Promise((resolve, reject) => {
    http.get({ host: "127.0.0.1", port, path, agent: false }, resolve).on("error", reject);
  });
  return `${response.statusCode} ${await text(response)}`;
};

/**
 * Serves one request.
 * @param {import("node:http").Server} server
 * @param {string} path
 */
exports.askOnce = async (server, path) => {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    return await exports.get(server.address().port, path);
  } finally {
    await new Promise((resolve) => server.close(resolve));
  }
};
