/** Makes a SQLite list `times` as long, with copies of its tasks, activity and mail. Closes the connection. */
export function multiply(db, times) {
  const top = (table, column) => db.prepare(`select max(${column}) from ${table}`).pluck().get();
  const [task, seq, mail] = [top("tasks", "id"), top("activity", "seq"), top("outbox", "id")];
  db.exec("update outbox set state = 'sent'");
  const copies = `with recursive copies(n) as (select 1 union all select n + 1 from copies where n < ${times - 1})`;
  for (const [table, steps] of Object.entries({
    tasks: { id: task, seq, turn: seq },
    activity: { seq, task },
    outbox: { id: mail, task, seq },
  })) {
    const columns = db
      .pragma(`table_info(${table})`)
      .map(({ name }) => (name === "key" ? "null" : `"${name}"${steps[name] ? ` + n * ${steps[name]}` : ""}`));
    db.exec(`${copies} insert into ${table} select ${columns} from copies, ${table} order by 1`);
  }
  db.pragma("wal_checkpoint(truncate)");
  const rows = ["tasks", "activity", "outbox"].map((table) => `${top(table, "rowid")} in ${table}`);
  db.close();
  return rows.join(", ");
}
