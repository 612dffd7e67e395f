// Another process's memory. /proc/<pid>/mem is closed to us once a sandbox has made the process undumpable; this is not.
import { addressOf, cFunction } from '../../libc.ts';
import { PAGE } from './kernel.ts';

/** More than the kernel itself accepts for one exec. */
const MOST_PAGES = 8192;

const readOther = cFunction('long process_vm_readv(int, void *, unsigned long, void *, unsigned long, unsigned long)');
const bytes = Buffer.allocUnsafeSlow(PAGE);
const there = Uint32Array.of(0, 0, PAGE, 0);
let here: BigUint64Array | undefined;

/** Its strings hold one character a byte. */
export class Memory {
  private readonly pages = new Map<number, string>();

  constructor(private readonly pid: number) {}

  strings(list: number): string[] {
    const found: string[] = [];
    for (let at = list, pointer; list !== 0 && (pointer = this.pointer(at)) !== 0; at += 8) {
      found.push(this.string(pointer));
    }
    return found;
  }

  string(address: number): string {
    const start = address % PAGE;
    const page = this.page(address - start);
    const end = page.indexOf('\0', start);
    return end >= 0 ? page.slice(start, end) : page.slice(start) + this.string(address - start + PAGE);
  }

  /** No address in a process needs more than 48 bits. */
  private pointer(address: number): number {
    const start = address % PAGE;
    const page = this.page(address - start);
    let pointer = 0;
    for (let at = start + 5; at >= start; at--) pointer = pointer * 256 + page.charCodeAt(at);
    return pointer;
  }

  private page(address: number): string {
    let page = this.pages.get(address);
    if (page === undefined) {
      here ??= BigUint64Array.of(addressOf(bytes), BigInt(PAGE));
      there[0] = address;
      there[1] = address / 2 ** 32;
      if (this.pages.size > MOST_PAGES || readOther(this.pid, here, 1, there, 1, 0) < PAGE) {
        throw new Error('its arguments cannot be read');
      }
      this.pages.set(address, (page = bytes.toString('latin1')));
    }
    return page;
  }
}
