// Random numbers that start from the seed.
"use strict";

const host = require("../host.cjs");

const WARM_UP_ROUNDS = 15;
/** That of Chris Doty-Humphrey's "small fast chaotic" generator, sfc32: three words and a counter. */
const state = new Int32Array(4);

/** @param {number} seed */
function seedRandom(seed) {
  state.set([0, seed, 0, 1]);
  for (let round = 0; round < WARM_UP_ROUNDS; round++) nextWord();
}

/** 32 random bits. */
function nextWord() {
  const word = (state[0] + state[1] + state[3]++) | 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + word;
  return word >>> 0;
}

/** From 0 up to 1, with 53 random bits. */
const random = () => ((nextWord() >>> 5) * 2 ** 26 + (nextWord() >>> 6)) / 2 ** 53;

function takeOverRandom() {
  host.global.Math.random = host.adopt(random);
}

module.exports = { nextWord, random, seedRandom, takeOverRandom };
