import express from "express";
import { word } from "./word.mjs";

console.log(word, typeof express().listen);
