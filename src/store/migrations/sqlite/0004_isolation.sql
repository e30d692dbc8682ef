CREATE TABLE `answer_parts` (
	`digest` text PRIMARY KEY NOT NULL,
	`used_at` integer NOT NULL,
	`fields` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `answer_parts_used` ON `answer_parts` (`used_at`);--> statement-breakpoint
ALTER TABLE `inbox` ADD `let_in_by` integer REFERENCES members(id);--> statement-breakpoint
ALTER TABLE `inbox` ADD `withheld` text;--> statement-breakpoint
ALTER TABLE `outbox` ADD `unprovoked` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `passes` ADD `address` text;