// node runner.mjs MICROPYTHON.mjs FOLDER SCRIPT
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

const [library, folder, script] = process.argv.slice(2);
const { loadMicroPython } = await import(pathToFileURL(library));
const python = await loadMicroPython({ heapsize: 64 << 20 });
for (const name of fs.readdirSync(folder, { recursive: true })) {
  const source = path.join(folder, name);
  if (fs.statSync(source).isDirectory()) python.FS.mkdirTree(`/${name}`);
  else python.FS.writeFile(`/${name}`, fs.readFileSync(source));
}
python.runPython(fs.readFileSync(path.join(folder, script), 'utf8'));
