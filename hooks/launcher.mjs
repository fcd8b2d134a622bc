#!/usr/bin/env node
// The npm package's `te` command. Hooks do not go through it.
import { spawnSync } from 'node:child_process'
import { constants } from 'node:os'
import { findPackagedBinary, PLATFORM_PACKAGE } from './binary.mjs'

const binary = findPackagedBinary()
if (binary === undefined) {
  console.error(`te: its binary is in the package ${PLATFORM_PACKAGE}, which is not installed.`)
  console.error('Install dsh-plugin-te again, with its optional dependencies. If te has no such package, use Cargo.')
  process.exit(1)
}

const { status, signal, error } = spawnSync(binary, process.argv.slice(2), { stdio: 'inherit' })
if (error) console.error(`te: cannot start ${binary}: ${error.message}`)
process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1)
