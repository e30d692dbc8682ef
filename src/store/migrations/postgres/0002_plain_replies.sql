ALTER TABLE "activity" ADD COLUMN "held_back" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "activity" ADD COLUMN "turn_of" bigint;--> statement-breakpoint
ALTER TABLE "members" ADD COLUMN "plain" boolean;--> statement-breakpoint
ALTER TABLE "members" ADD COLUMN "at_once" bigint;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "replied" text;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "pass_at" bigint;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "provisional" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "turns_passed" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "tasks" ADD COLUMN "card_waits" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "activity" ADD CONSTRAINT "activity_turn_of_members_id_fk" FOREIGN KEY ("turn_of") REFERENCES "public"."members"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "tasks_pass" ON "tasks" USING btree ("pass_at") WHERE pass_at is not null;--> statement-breakpoint
CREATE INDEX "tasks_card_waits" ON "tasks" USING btree ("assigned_to","turn") WHERE card_waits;--> statement-breakpoint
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
