CREATE INDEX "tasks_asker" ON "tasks" USING btree ("asked_by");--> statement-breakpoint
CREATE INDEX "tasks_doer" ON "tasks" USING btree ("doer");