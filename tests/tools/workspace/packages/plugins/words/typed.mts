import express from "express";
import { word } from "./word.js";

console.log(word satisfies string, typeof express().listen);
