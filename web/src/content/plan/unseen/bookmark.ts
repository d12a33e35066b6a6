// Decides what a member has seen of the plan, and tells the server.
//
// What changes before their eyes is seen. What changed while they were away stays unseen until
// they dismiss it or edit the plan themselves, so that a glance at the room does not use it up.

/** The server stores the whole text each time, so wait for a pause in the editing. */
const PAUSE_MILLISECONDS = 4_000;

type Surroundings = {
  text: () => string;
  /** Highlights what differs from `seen`, and says whether anything does. */
  compare: (seen: string) => boolean;
  /** Marks the plan as it is now as seen. */
  store: () => void;
};

export class Bookmark {
  /** The text that the member had seen when they last looked away. */
  private seen: string | undefined;
  private looking = false;
  private caughtUp = false;
  private behind = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `stored` is unset on a first visit, when nothing counts as a change. */
  constructor(
    stored: string | undefined,
    private readonly around: Surroundings,
  ) {
    this.seen = stored;
  }

  look(): void {
    this.looking = true;
    const { seen } = this;
    if (seen === this.around.text()) this.caughtUp = true;
    // A first draft is all new, so marking it would say nothing.
    else if (seen && this.around.compare(seen)) this.caughtUp = false;
    else this.catchUp();
  }

  lookAway(): void {
    if (!this.looking) return;
    this.looking = false;
    if (this.caughtUp) this.seen = this.around.text();
    this.flush();
  }

  changed(byMember: boolean): void {
    if (byMember) this.caughtUp = true;
    // Offline edits would come back as news.
    if (byMember && !this.looking) this.seen = undefined;
    if (!this.looking || !this.caughtUp) return;
    this.behind = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), PAUSE_MILLISECONDS);
  }

  catchUp(): void {
    this.caughtUp = true;
    this.seen = this.around.text();
    this.behind = true;
    this.flush();
  }

  private flush(): void {
    clearTimeout(this.timer);
    if (this.behind) this.around.store();
    this.behind = false;
  }
}
