// audit.head says where the log ended, so that lines cut from its end are missed too.
import fs from 'node:fs';
import { codeOf } from '../../errors.ts';
import { statePath } from '../../paths.ts';

export interface Head {
  size: number;
  hash: string;
}

const WIDTH = 48;

const headFile = (): string => statePath('audit.head');

export function readHead(): Head {
  try {
    const [hash = '', size] = fs.readFileSync(headFile(), 'latin1').trim().split(' ');
    return { hash, size: Number(size) || 0 };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { hash: '', size: 0 };
    throw error;
  }
}

/** One write of a fixed width over the old text, so that there is no moment at which the file is empty. */
export function writeHead({ hash, size }: Head): void {
  const descriptor = fs.openSync(headFile(), fs.constants.O_WRONLY | fs.constants.O_CREAT, 0o600);
  try {
    fs.writeSync(descriptor, `${`${hash} ${size}`.padEnd(WIDTH)}\n`, 0);
  } finally {
    fs.closeSync(descriptor);
  }
}
