CREATE TABLE `threads` (
	`id` text NOT NULL,
	`task` integer NOT NULL,
	PRIMARY KEY(`id`, `task`),
	FOREIGN KEY (`task`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
ALTER TABLE `activity` ADD `left_out` text;--> statement-breakpoint
ALTER TABLE `inbox` ADD `untold` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `inbox_untold` ON `inbox` (`member`) WHERE untold;--> statement-breakpoint
ALTER TABLE `tasks` ADD `outside` text;