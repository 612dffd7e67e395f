import type { Adapter } from './adapter.ts';

export const OTHERS: Adapter[] = [];
