ALTER TABLE `activity` ADD `event` text;--> statement-breakpoint
ALTER TABLE `activity` ADD `facts` text;--> statement-breakpoint
ALTER TABLE `inbox` ADD `discarded` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `outbox` ADD `held_by` text;--> statement-breakpoint
-- Older lines keep their sentences word for word, and get the code of what they say.
UPDATE "activity" SET "event" = CASE
  WHEN "type" = 'subtask' THEN 'subtask_ended'
  WHEN "turn_of" IS NOT NULL THEN 'turn_passed'
  WHEN "by" IS NULL AND "note" LIKE '%could not be delivered%' THEN 'undelivered'
  WHEN "by" IS NULL AND "note" LIKE '% gave no % in time.' THEN 'silent'
  WHEN "by" IS NULL AND "note" = 'The due date has passed.' THEN 'due'
  WHEN "type" IN ('status', 'edit') AND EXISTS (
    SELECT 1 FROM "members" WHERE "removed" AND "activity"."note" IN (
      "name" || ' was removed.', "name" || ' was removed. The request for approval is withdrawn.'
    )
  ) THEN 'removed'
  WHEN "type" = 'edit' THEN 'edited'
  WHEN "type" <> 'status' THEN NULL
  WHEN "status" = 'blocked' AND "note" LIKE '% can no longer approve.' AND "note" NOT LIKE '% % can no longer approve.' THEN 'demoted'
  WHEN "by" IS NULL THEN NULL
  WHEN "status" = 'need_review' THEN 'review_asked'
  WHEN "status" = 'in_progress' THEN CASE WHEN "by" = "assigned_to" THEN 'claimed' ELSE 'handed_back' END
  WHEN "status" = 'blocked' THEN CASE "reason" WHEN 'approval' THEN 'approval_asked' WHEN 'declined' THEN 'declined' ELSE 'blocked' END
  WHEN "reason" = 'cancelled' THEN 'cancelled'
  ELSE CASE "status" || ' after ' || (
    SELECT "earlier"."status" FROM "activity" AS "earlier"
    WHERE "earlier"."task" = "activity"."task" AND "earlier"."seq" < "activity"."seq"
    ORDER BY "earlier"."seq" DESC LIMIT 1
  )
    WHEN 'done after need_review' THEN 'accepted'
    WHEN 'open after done' THEN 'reopened'
    ELSE CASE "status" WHEN 'done' THEN 'closed' ELSE 'handed_on' END
  END
END WHERE "type" <> 'created';--> statement-breakpoint
UPDATE "inbox" SET "discarded" = true WHERE "fate" = 'refused' AND "reason" LIKE 'Discarded %';--> statement-breakpoint
UPDATE "outbox" SET "held_by" = CASE WHEN "reason" LIKE 'The brake %' THEN 'brake' ELSE 'restore' END WHERE "state" = 'waiting';
