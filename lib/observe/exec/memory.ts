// Another process's memory. /proc/<pid>/mem is closed to us once a sandbox has made the process undumpable; this is not.
import { addressOf, cFunction } from '../../libc.ts';

const PAGE = 4096n;
/** More than the kernel itself accepts for one exec. */
const MOST_PAGES = 8192;

const readOther = cFunction('long process_vm_readv(int, void *, unsigned long, void *, unsigned long, unsigned long)');

export class Memory {
  private readonly pages = new Map<bigint, Buffer>();

  constructor(private readonly pid: number) {}

  strings(list: bigint): string[] {
    const found: string[] = [];
    for (let at = list, pointer; list !== 0n && (pointer = this.from(at).readBigUInt64LE()) !== 0n; at += 8n) {
      found.push(this.string(pointer).toString());
    }
    return found;
  }

  string(address: bigint): Buffer {
    const part = this.from(address);
    const end = part.indexOf(0);
    return end >= 0 ? part.subarray(0, end) : Buffer.concat([part, this.string(address + BigInt(part.length))]);
  }

  /** The bytes from the address to the end of its page. */
  private from(address: bigint): Buffer {
    const start = address - (address % PAGE);
    let page = this.pages.get(start);
    if (!page) {
      page = Buffer.allocUnsafeSlow(Number(PAGE));
      const [here, there] = [BigUint64Array.of(addressOf(page), PAGE), BigUint64Array.of(start, PAGE)];
      if (this.pages.size > MOST_PAGES || readOther(this.pid, here, 1, there, 1, 0) < page.length) {
        throw new Error('its arguments cannot be read');
      }
      this.pages.set(start, page);
    }
    return page.subarray(Number(address - start));
  }
}
