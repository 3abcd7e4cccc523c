/** Returns the path of this platform's binary, and throws if its package is not installed. */
exports.findBinary = () =>
  require.resolve(`@pagelens/${process.platform}-${process.arch}/pagelens${process.platform === 'win32' ? '.exe' : ''}`)
