CREATE TABLE "threads" (
	"id" text NOT NULL,
	"task" bigint NOT NULL,
	CONSTRAINT "threads_id_task_pk" PRIMARY KEY("id","task")
);
--> statement-breakpoint
ALTER TABLE "activity" ADD COLUMN "left_out" text;--> statement-breakpoint
ALTER TABLE "inbox" ADD COLUMN "untold" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "outside" text;--> statement-breakpoint
ALTER TABLE "threads" ADD CONSTRAINT "threads_task_tasks_id_fk" FOREIGN KEY ("task") REFERENCES "public"."tasks"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "inbox_untold" ON "inbox" USING btree ("member") WHERE untold;