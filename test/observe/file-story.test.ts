import { expect, test } from 'vitest';
import { FileStory } from '../../lib/observe/hookless/file-story.ts';

const read = (story, file, at) => (story.opened(file), story.read(file, at));

test('a read counts unless it belongs to the edit that follows at once, or comes after it', () => {
  const story = new FileStory();
  read(story, '/p/early', 0);
  read(story, '/p/own', 5000);
  story.wrote('/p/own', 5001);
  story.wrote('/p/early', 5002);
  read(story, '/p/own', 9000);
  expect(story.takeRead()).toEqual(['/p/early']);
});

test('a sweep through many files shows the agent none of them', () => {
  const story = new FileStory();
  for (let index = 0; index < 50; index++) read(story, `/p/${index}`, index);
  read(story, '/p/7', 3000);
  expect(story.takeRead()).toEqual(['/p/7']);
});

test('while a call runs, reads are not the agent’s and writes are the call’s', () => {
  const story = new FileStory();
  story.callStarted('c1');
  read(story, '/p/a', 0);
  for (const file of ['/p/out', '/p/b']) story.wrote(file, 0);
  story.callEnded('c1');
  story.wrote('/p/b', 1);
  expect([story.takeRead(), story.authorOf('/p/out/deep/x'), story.authorOf('/p/b')]).toEqual([[], 'c1', undefined]);
});
