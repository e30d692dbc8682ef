import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { answers } from "../../src/tasks/answers.ts";
import { Roster } from "../../src/tasks/roster.ts";
import { decideApproval } from "../../src/tasks/rules/approval.ts";
import { decide } from "../../src/tasks/rules/decide.ts";
import { afterRemoval, newMember } from "../../src/tasks/rules/membership.ts";
import { newTask } from "../../src/tasks/rules/new-task.ts";
import { addNote } from "../../src/tasks/rules/notes.ts";
import { offers } from "../../src/tasks/rules/offers.ts";
import { lapse } from "../../src/tasks/rules/timers.ts";
import { actions, cast } from "../support/actions.ts";

const idOf = (name) => cast.findIndex((member) => member.name === name);
const blank = { title: "Work", note: "", brief: {}, material: [], files: [], watchers: [], topic: null, source: null };
const free = (task) => task.status === "open" && task.assignedTo === task.askedBy;

/** Cheaper than `expect`, which a million checks would make slow. */
function must(holds, rule) {
  if (!holds) throw new Error(`Broken: ${rule}`);
}

/** Plays the actions, and shows `observe` every change. `again` decides the same request on the changed task. */
function play(list, observe) {
  const members = cast.map((member, id) => {
    return {
      ...newMember,
      ...member,
      id,
      emails: [`${id}@example.com`],
      takesWorkFrom: member.takesWorkFrom?.map(idOf) ?? null,
    };
  });
  const tasks = [];
  const ancestorsOf = (task) => (task?.parent == null ? [] : [tasks[task.parent], ...ancestorsOf(tasks[task.parent])]);
  const contextOf = (task) => ({
    now: new Date(0),
    via: "http",
    roster: new Roster(members),
    ancestors: ancestorsOf(task),
  });
  const commit = (action, actor, before, decision, again) => {
    if (!decision.activity) return;
    const after = { ...decision.task, id: before?.id ?? tasks.length };
    tasks[after.id] = after;
    observe({ ...decision, action, actor, before, after, members, again, context: contextOf(after) });
  };

  for (const action of list) {
    const task = tasks.at(-1 - (action.task % tasks.length));
    const actor = members[action.actor] ?? task?.[action.actor] ?? members[1];
    const assignTo = members[action.to];
    if (actor.removed || assignTo?.removed) continue;
    if (action.type === "add" || !task) {
      const context = contextOf({ parent: action.subtask ? task?.id : null });
      commit({ type: "add" }, actor, null, newTask({ ...blank, assignTo: assignTo ?? null }, actor, context));
    } else if (action.type === "status") {
      const ask = (on) => decide(on, actor, { ...action.change, assignTo, note: action.note }, contextOf(on));
      commit(action, actor, task, ask(task), ask);
    } else if (action.type === "rule") {
      const ask = (on) => decideApproval(on, actor, action.decision, {}, contextOf(on));
      commit(action, actor, task, ask(task), ask);
    } else if (action.type === "note") {
      commit(action, actor, task, addNote(task, actor, { note: "Words" }, contextOf(task)));
    } else if (action.type === "remove") {
      const gone = members[action.who];
      gone.removed = true;
      for (const one of tasks.filter(({ askedBy, assignedTo, doer, reviewer }) =>
        [askedBy, assignedTo, doer, reviewer].includes(gone),
      )) {
        commit(action, members[0], one, afterRemoval(one, gone, members[0], members[0], contextOf(one)));
      }
    } else if (
      task.status !== "done" &&
      (action.type === "bounce" || (task.assignedTo.role === "agent" && !free(task)))
    ) {
      commit(
        action,
        null,
        task,
        lapse(
          task,
          { event: action.type === "lapse" ? "silent" : "undelivered", facts: { member: "any", awaited: "word" } },
          contextOf(task),
        ),
      );
    }
  }
}

const runs = { seed: 20261225, numRuns: 2000 };
const properties = [];

// Playing the actions takes far longer than checking a change, so every property watches the same plays.
beforeAll(() => {
  for (const list of fc.sample(actions(60), runs)) {
    const watching = properties.map((property) => [property, property.observer(() => property.times++)]);
    play(list, (change) => {
      for (const [property, observe] of watching) {
        try {
          observe(change);
        } catch (error) {
          property.broken ??= error;
        }
      }
    });
  }
});

/** `observer` makes a fresh observer for each play. It calls `met` in the situation that the property is about. */
function always(name, observer) {
  const property = { observer, times: 0, broken: undefined };
  properties.push(property);
  test(name, () => {
    // A broken property is played again by itself, so that fast-check shrinks its case.
    const alone = fc.property(actions(60), (list) =>
      play(
        list,
        observer(() => {}),
      ),
    );
    if (property.broken) fc.assert(alone, runs);
    expect(property.broken).toBeUndefined();
    expect(property.times).toBeGreaterThan(200);
  });
}

always("a task always has exactly one holder, who is a member", (met) => ({ after, members }) => {
  met();
  must(members.filter((member) => member === after.assignedTo && !member.removed).length === 1, "one holder");
  must(!after.askedBy.removed && !after.doer?.removed, "no removed member keeps a part");
  must(after.status !== "in_progress" || after.assignedTo === after.doer, "work in progress is with its doer");
  must(after.status !== "done" || !after.doer || after.assignedTo === after.doer, "a done task rests with its doer");
});

always(
  "each change is signed by whoever made it, and says how it left the task",
  (met) =>
    ({ actor, after, activity }) => {
      met();
      must(activity.by === actor, "signed");
      must(activity.status === after.status && activity.assignedTo === after.assignedTo, "true to the task");
    },
);

always("review is never skipped", (met) => {
  const owed = new Set();
  return ({ before, after, actor }) => {
    if (after.status === "need_review") {
      must(after.assignedTo !== after.doer, "the doer is never the reviewer");
      owed.add(after.id);
    } else if (after.doer === after.askedBy) {
      // An asker who takes the work over has nobody left to answer to.
      owed.delete(after.id);
    } else if (
      after.status === "done" &&
      before.status !== "done" &&
      after.reason !== "cancelled" &&
      owed.delete(after.id)
    ) {
      met();
      must(actor !== after.doer, "work that went to review is closed by someone other than its doer");
    }
  };
});

always("no agent, timer or bounce gets round an approval", (met) => ({ action, actor, before, after }) => {
  must(after.reason !== "approval" || after.assignedTo.role !== "agent", "an open approval is with a person");
  const approvals = (task) => task?.rulings.filter(({ decision }) => decision === "approve").length ?? 0;
  must(approvals(after) === approvals(before) || actor.role !== "agent", "only a person approves");
  if (before?.reason !== "approval" || after.reason === "approval") return;
  met();
  const decided = action.type === "rule" && actor.role !== "agent" && after.assignedTo === before.doer;
  const cancelled = after.reason === "cancelled" && after.rulings.at(-1).decision === "deny";
  const withdrawn = action.type === "remove" && before.doer.removed && after.status === "blocked";
  must(decided || cancelled || withdrawn, "an approval ends by a decision, a cancel or its requester's removal");
});

always(
  "no member gets work from one that it does not take work from",
  (met) =>
    ({ action, actor, before, after, members, context }) => {
      const cipher = members[idOf("cipher")];
      const gets =
        (after.doer === cipher && before?.doer !== cipher) ||
        (after.assignedTo === cipher && actor !== cipher && after.status !== "done");
      const moved = before?.status !== after.status || before?.assignedTo !== after.assignedTo;
      // Work that comes back to its asker, or to the reviewer who sent it away, was not handed over.
      const returns = after.askedBy === cipher || (after.status === "need_review" && before.reviewer === cipher);
      if (!gets || !moved || returns || !["add", "status"].includes(action.type)) return;
      met();
      for (const giver of [actor, after.askedBy, ...context.ancestors.map(({ askedBy }) => askedBy)]) {
        must(giver === cipher || cipher.takesWorkFrom.includes(giver.id), `cipher takes no work from ${giver.name}`);
      }
    },
);

always("whoever gets an unfinished task by another's act is told", (met) => ({ actor, before, after, tell }) => {
  const anew = before?.assignedTo !== after.assignedTo || before.status !== after.status;
  if (!anew || after.status === "done" || after.assignedTo === actor) return;
  met();
  must(
    tell.some(({ to, kind }) => to === after.assignedTo && kind === "card"),
    "a card",
  );
});

always("repeating a change is no error and moves nothing", (met) => ({ after, again }) => {
  if (!again) return;
  met();
  const second = again(after);
  must(second.unchanged || second.activity?.type === "progress", `a repeat holds: ${second.refused?.detail}`);
});

always("every answer that is offered would be accepted", (met) => ({ after, members, context }) => {
  for (const member of members.filter(({ removed }) => !removed)) {
    for (const offer of offers(after, member)) {
      const { means } = answers[offer];
      if (means.assignTo) continue;
      met();
      const { refused } = means.decision
        ? decideApproval(after, member, means.decision, {}, context)
        : decide(after, member, { ...means, note: "Words" }, context);
      must(
        !refused || refused.detail.includes("does not take work"),
        `${offer} for ${member.name}: ${refused?.detail}`,
      );
    }
  }
});
