/** An option that no agent knows, and so will not start with, unless tori's code inside it has loaded and taken it. */
export const LOCK_OPTION = 'tori-hooks-not-loaded';
