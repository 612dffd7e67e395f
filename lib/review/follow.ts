import type { SessionInfo } from '../journal/list.ts';
import { followJournal } from '../journal/read.ts';
import type { JournalRecord } from '../journal/records.ts';
import { listRuns } from '../runs/folders.ts';
import { loadSettings, type Settings } from '../settings/settings.ts';
import { glimpse } from './glimpse.ts';
import { buildReview } from './model.ts';
import type { Review } from './view.ts';

/** A session's review, kept up with its journal and with the settings. */
export class FollowedSession {
  records: JournalRecord[];
  review: Review;
  running: boolean;
  settings: Settings = loadSettings();
  private readonly news: () => JournalRecord[];

  /** With `hurry`, a long session starts out `partial`. */
  constructor(info: SessionInfo, hurry: boolean = false) {
    const end = hurry ? glimpse(info, this.settings) : undefined;
    this.news = followJournal(info);
    this.records = end ? [] : this.news();
    this.review = end ?? buildReview(this.records, this.settings);
    this.running = this.isRunning();
  }

  /** The review holds only the latest turns, until the first `refresh`. */
  get partial(): boolean {
    return this.records.length === 0;
  }

  /** Says whether anything has changed. */
  refresh(): boolean {
    const [added, settings, was] = [this.news(), loadSettings(), this.running];
    const stale = added.length > 0 || settings !== this.settings;
    if (stale) {
      this.records = this.records.concat(added);
      this.settings = settings;
      this.review = buildReview(this.records, settings);
    }
    this.running = this.isRunning();
    return stale || this.running !== was;
  }

  private isRunning(): boolean {
    const { id, exit, imported } = this.review.session;
    return exit === null && !imported && listRuns().some((run) => run.session === id);
  }
}
