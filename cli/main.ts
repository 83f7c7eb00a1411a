#!/usr/bin/env node
console.error("surety: no commands yet");
process.exitCode = 2;
