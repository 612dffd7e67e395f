import { answerInbox, findItem } from '../../inbox/answer.ts';
import { listInbox } from '../../inbox/inbox.ts';
import { storyOf } from '../../inbox/story.ts';
import { itemDetail } from '../../inbox/text.ts';
import { listRuns } from '../../runs/folders.ts';
import { nameOf } from '../caller.ts';
import type { Handlers } from './context.ts';

export const inboxHandlers = {
  'session.list': () =>
    listRuns().map(({ session, agent, project }) => {
      const { origin, prompt = '', verdict = null, marks = [] } = (session && storyOf(session)) || {};
      return { session, agent, project, taint: origin?.taint, prompt, verdict, marks };
    }),
  'inbox.list': () => listInbox(),
  'inbox.show'({ id }) {
    const item = findItem(id);
    return { item, ...itemDetail(item) };
  },
  'inbox.answer': ({ id, ...answer }, { caller }) => answerInbox(id, answer, nameOf(caller)),
} satisfies Handlers;
