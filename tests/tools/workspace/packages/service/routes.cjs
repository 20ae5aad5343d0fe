const STOCK = { tea: 3 };

/** @param {import("express").Express} app */
exports.route = (app) =>
  app.get("/stock/:item", (request, response) => {
    const count = STOCK[request.params.item];
    response.status(count ? 200 : 404).json({ count });
  });
