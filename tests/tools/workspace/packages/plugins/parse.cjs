const acorn = require("acorn");
const jsx = require("acorn-jsx");
const express = require("express");

const [statement] = acorn.Parser.extend(jsx()).parse("<a />", { ecmaVersion: "latest" }).body;
console.log(acorn.version, statement.expression.type, typeof express().listen);
