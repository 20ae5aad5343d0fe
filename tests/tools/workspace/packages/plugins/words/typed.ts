import express from "express";
import { word } from "./word";

console.log(word satisfies string, typeof express().listen);
