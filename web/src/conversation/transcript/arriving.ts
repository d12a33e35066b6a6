// Takes the reader to the message that the address names or that they edit, and back to the latest.

import { useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { useLocation } from "wouter";
import { toast, toastError } from "../../base/ui/Toast";
import { entryAt } from "../../client/transcript";
import { dismissMention } from "../../finding/attention/marks";
import { useLinked } from "../../room/context/link";
import { useRoom, useRoomClient, useRoomInfo } from "../../room/context/RoomContext";
import { useAmending } from "../editing/amending";

/** A place in the transcript that is loaded, and that the list has yet to scroll to. */
type Goal = { place: number | "latest"; takesFocus: boolean };

type Arriving = {
  /** The entry that the address names. */
  linked: number | undefined;
  loading: boolean;
  goal: Goal | undefined;
  arrived: () => void;
  goToLatest: () => void;
};

export function useArriving(): Arriving {
  const { paging } = useRoomClient();
  const link = useLinked();
  const [path, navigate] = useLocation();
  const [goal, setGoal] = useState<Goal>();
  const [loading, setLoading] = useState(link.pos !== undefined);
  const moves = useRef(0);

  const goTo = useCallback(
    async (place: Goal["place"], takesFocus = false): Promise<void> => {
      const move = ++moves.current;
      setLoading(place !== "latest");
      if (place === "latest") {
        paging.leavePast();
        return setGoal({ place, takesFocus });
      }
      const current = (): boolean => move === moves.current;
      const exists = await paging
        .open(place)
        .catch((error) => void (current() && toastError(error)));
      if (!current()) return;
      setLoading(false);
      if (exists) setGoal({ place, takesFocus });
      if (exists === false) toast("This room has no such message.", "danger");
    },
    [paging],
  );

  const wasLinked = useRef(false);
  useEffect(() => {
    if (link.pos !== undefined) void goTo(link.pos, true);
    else if (wasLinked.current) void goTo("latest");
    wasLinked.current = link.pos !== undefined;
  }, [link, goTo]);

  // A mention that an edit added may lie behind the read mark, so reading does not pass it.
  const room = useRoomInfo().id;
  const edited = useRoom(({ transcript }) => link.pos && entryAt(transcript, link.pos)?.edited);
  const opened = edited ? link.pos : undefined;
  useEffect(() => void (opened && dismissMention(room, opened).catch(() => {})), [room, opened]);

  // A history that starts over drops what was loaded for the goal, which would then never come.
  const history = useRoom((room) => room.changed.all);
  const pursue = useEffectEvent(() => void (goal && goTo(goal.place, goal.takesFocus)));
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the change that matters
  useEffect(() => pursue(), [history]);

  // An editor that is on the page has answered by now, and brings itself into view.
  const { summons } = useAmending();
  useEffect(() => {
    if (summons?.pos !== undefined && !summons.answered) void goTo(summons.pos);
  }, [summons, goTo]);

  function goToLatest(): void {
    if (link.pos === undefined) void goTo("latest");
    else navigate(path, { replace: true });
  }

  // An effect may run so late that there is a newer goal by then.
  const arrived = (): void => setGoal((newest) => (newest === goal ? undefined : newest));
  return { linked: link.pos, loading, goal, arrived, goToLatest };
}
