import { createServer } from "node:http";
import express from "express";
import { askOnce } from "../client.cjs";
import { route } from "../routes.cjs";

console.log(await askOnce(createServer(route(express())), "/stock/tea"));
