import { randomBytes } from 'node:crypto';

export function randomToken(): string {
  return randomBytes(16).toString('hex');
}
