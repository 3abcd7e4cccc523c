// Packs what goreleaser has built for npm: a package for each platform with its binary, and one that names them all.
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

/** @param {string} name */
const readBuilt = (name) => JSON.parse(fs.readFileSync(path.join('dist', name), 'utf8'))
const { version } = readBuilt('metadata.json')

/**
 * @param {{name: string} & Record<string, unknown>} manifest
 * @param {string[]} files
 */
function pack(manifest, files) {
  const folder = fs.mkdtempSync(path.join('dist', 'npm-'))
  for (const file of [...files, 'LICENSE']) fs.copyFileSync(file, path.join(folder, path.basename(file)))
  const description = 'The eyes and hands of an AI agent in a web browser'
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ version, description, license: 'MIT', ...manifest }, null, 2))
  execFileSync('npm', ['pack', '--silent', '--pack-destination', '..'], { cwd: folder, stdio: 'inherit' })
  fs.rmSync(folder, { recursive: true })
}

/** @type {Record<string, string>} */
const optionalDependencies = {}
for (const built of readBuilt('artifacts.json')) {
  if (built.type !== 'Binary') continue
  const os = built.goos.replace('windows', 'win32')
  const cpu = built.goarch.replace('amd64', 'x64')
  const name = `@pagelens/${os}-${cpu}`
  pack({ name, os: [os], cpu: [cpu], preferUnplugged: true }, [built.path])
  optionalDependencies[name] = version
}
pack({ name: 'pagelens', bin: { pagelens: 'pagelens' }, scripts: { postinstall: 'node link.js' }, optionalDependencies }, [
  'README.md',
  ...['pagelens', 'binary.js', 'link.js'].map((name) => path.join(__dirname, name)),
])
