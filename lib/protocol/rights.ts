import { type Caller, ROLES } from './caller.ts';
import { type MethodName, METHODS } from './methods.ts';
import { Refusal } from './refusal.ts';

/** The refusal, if the table does not let this caller use the method. */
export function refusalFor({ role }: Caller, name: MethodName): Refusal | undefined {
  const { action, roles } = METHODS[name];
  if (roles.includes(role)) return undefined;
  const isPersonal = !roles.includes('agent') && role !== 'device';
  return new Refusal(
    'forbidden',
    isPersonal
      ? `${action} is for a person, and this command runs inside an agent's session. Run it in another terminal.`
      : `${action} is for ${roles.map((each) => ROLES[each]).join(' or ')}, and not for ${ROLES[role]}.`,
  );
}
