const SECRET_WORD =
  /(^|_)(secret|credentials?|pass|passphrase|pat|auth|authorization|cookie|dsn|signature|sig|salt|\w+_pwd|(api|access|private|master|signing|encryption|license|account|client)_?key(_data|_id)?)(_|$)|(token|password|passwd|secret)(_|\d*$)/;
/** The last word says that the value is about a secret, and is not one. */
const ABOUT =
  /_(file|path|dir|sock|url|uri|endpoint|host|name|user|type|mode|method|provider|helper|header|stdin|length|limit|count|ttl|expiry|enabled|required)$/;

/** Whether a variable, flag, header or field is named as if it held a secret. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toLowerCase();
  return !ABOUT.test(words) && (SECRET_WORD.test(words) || /[A-Z\d]_KEY(_BASE)?$/.test(name));
}
