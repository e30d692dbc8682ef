CREATE INDEX `tasks_asker` ON `tasks` (`asked_by`);--> statement-breakpoint
CREATE INDEX `tasks_doer` ON `tasks` (`doer`);