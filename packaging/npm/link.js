// Puts the binary in the place of its launcher, as starting Node.js takes longer than most commands do.
const fs = require('node:fs')
const path = require('node:path')
const { findBinary } = require('./binary.js')

// Windows and the other package managers run a package's program through Node.js, whatever it is.
if (process.platform !== 'win32' && process.env.npm_config_user_agent?.startsWith('npm/')) {
  try {
    const launcher = path.join(__dirname, 'pagelens')
    fs.linkSync(findBinary(), `${launcher}.new`)
    fs.renameSync(`${launcher}.new`, launcher)
  } catch {
    // The launcher stays, and says what is missing.
  }
}
