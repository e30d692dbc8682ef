CREATE TABLE "answer_parts" (
	"digest" text PRIMARY KEY NOT NULL,
	"used_at" bigint NOT NULL,
	"fields" text NOT NULL
);
--> statement-breakpoint
ALTER TABLE "inbox" ADD COLUMN "let_in_by" bigint;--> statement-breakpoint
ALTER TABLE "inbox" ADD COLUMN "withheld" text;--> statement-breakpoint
ALTER TABLE "outbox" ADD COLUMN "unprovoked" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "passes" ADD COLUMN "address" text;--> statement-breakpoint
CREATE INDEX "answer_parts_used" ON "answer_parts" USING btree ("used_at");--> statement-breakpoint
ALTER TABLE "inbox" ADD CONSTRAINT "inbox_let_in_by_members_id_fk" FOREIGN KEY ("let_in_by") REFERENCES "public"."members"("id") ON DELETE no action ON UPDATE no action;