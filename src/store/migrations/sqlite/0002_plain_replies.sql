ALTER TABLE `activity` ADD `held_back` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `activity` ADD `turn_of` integer REFERENCES members(id);--> statement-breakpoint
ALTER TABLE `members` ADD `plain` integer;--> statement-breakpoint
ALTER TABLE `members` ADD `at_once` integer;--> statement-breakpoint
ALTER TABLE `tasks` ADD `replied` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `pass_at` integer;--> statement-breakpoint
ALTER TABLE `tasks` ADD `provisional` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `tasks` ADD `turns_passed` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `tasks` ADD `card_waits` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `tasks_pass` ON `tasks` (`pass_at`) WHERE pass_at is not null;--> statement-breakpoint
CREATE INDEX `tasks_card_waits` ON `tasks` (`assigned_to`,`turn`) WHERE card_waits;--> statement-breakpoint
-- Agents that have given a command by mail keep the rules that they were set up for.
UPDATE "members" SET "plain" = false WHERE "role" = 'agent' AND (
  "id" IN (
    SELECT "by" FROM "activity" WHERE "via" = 'mail' AND (
      "type" IN ('status', 'progress')
      OR ("type" = 'created' AND "task" IN (SELECT "id" FROM "tasks" WHERE "parent" IS NOT NULL))
    )
  )
  OR "id" IN (
    SELECT "member" FROM "inbox" WHERE ("fate" = 'applied' AND "reason" NOT LIKE 'It made %')
      OR ("fate" = 'refused' AND ("task" IS NOT NULL OR "reason" LIKE 'not_found:%'))
  )
);
