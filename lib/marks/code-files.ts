import { isWithin } from '../paths.ts';

const DOCS_AND_ASSETS =
  /\.(mdx?|markdown|txt|rst|pdf|svg|png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|woff2?|[ot]tf|ttc|eot)$/i;
/** `LICENSE-MIT`, `LICENSE-APACHE-2.0` and `LICENSE.MIT`, but not `license.rs`. */
const NOTICES = /\/(licen[cs]e|changelog|notice|authors)([-_][\w-]+(\.\d+)*|\.(mit|bsd|apache|[al]?gpl)\d*)?$/i;

/** Whether some check could read the file, so that changing it calls for one. */
export function isCode(file: string, project: string, ignored: boolean | undefined): boolean {
  return (
    !ignored &&
    isWithin(file, project) &&
    !file.includes('/.git/', project.length) &&
    !DOCS_AND_ASSETS.test(file) &&
    !NOTICES.test(file)
  );
}

/** What a server left running writes all the time, also while a check talks to it. */
export function isLog(file: string): boolean {
  return /\.(log|out|err|pid)$/.test(file);
}
