const express = require("express");

console.log(express.word ?? require("./word.cjs").word, typeof express().listen);
