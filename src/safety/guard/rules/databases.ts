import type { Rule } from '../types.ts';

/** Programs that take SQL or a dialect of it, in an argument or as input. */
export const SQL_CLIENTS = new Set(
  'sql psql pgcli mysql mysqlsh mycli mariadb sqlite sqlite3 litecli sqlite-utils duckdb sqlcmd invoke-sqlcmd osql isql tsql mssql-cli sqlplus sqlcl db2 usql clickhouse clickhouse-client cqlsh ysqlsh ycqlsh cockroach snowsql snow bq trino presto hive beeline spark-sql impala-shell vsql influx cypher-shell surreal dolt turso wrangler pscale supabase prisma heroku railway fly flyctl aws gcloud databricks manage.py rails console'.split(
    ' ',
  ),
);

const REDIS = 'redis-cli|valkey-cli|keydb-cli|iredis';
const MONGO_WIPE =
  /\.(?:dropDatabase|drop)\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\})?\s*\)|\bdropDatabase\s*:\s*1/;
const CODE_WIPE =
  /\.objects\.(?:all\(\)\.)?delete\(|\.(?:drop_all|drop_database|dropDatabase|drop_collection|flushall|flushdb|flushAll|flushDb)\s*\(|\b[A-Z]\w*(?:\.all)?\.(?:delete_all|destroy_all)\b|(?:::|\)->)truncate\(|::query\(\)->delete\(|Schema::drop|\.(?:deleteMany|delete_many)\(\s*(?:\{\s*\})?\s*\)|\bRepo\.delete_all\(\s*[\w.]+\s*\)|\bdrop_table\b/;
const HTTP_DELETE = '-X=DELETE|-XDELETE|--request=DELETE|--method=DELETE|DELETE';
const STORE_URL =
  /(?::(?:9200|9243|5984|6333|7700|8108)|(?<![\w-]\/)\b(?:es|elastic\w*|opensearch|search)\b[\w.:-]*|\$\{?(?:ES|ELASTIC)\w*\}?)\/(?:collections\/|indexes\/)?[\w*.,%-]+\/?(?:\?\S*)?(?:\s|$)/i;

export const DATABASE_RULES: Rule[] = [
  {
    id: 'database.sql',
    harm: 'drop data, or change every row of a table',
    safer: 'Take a dump first, add a WHERE clause, or try it inside `BEGIN; ... ROLLBACK;`.',
    match: [
      [
        'curl|http|xh',
        /:8123\b[\s\S]*\b(?:DROP|TRUNCATE)[\s+](?:TABLE|DATABASE)|\b(?:DROP|TRUNCATE) (?:TABLE|DATABASE)[\s\S]*:8123\b/i,
      ],
    ],
    stops: ['psql shop -c "DROP TABLE orders"', 'mysql shop -e "UPDATE users SET admin = 1"'],
    passes: ['psql shop -c "DELETE FROM carts WHERE id = 4"', 'psql shop_test -c "TRUNCATE orders"'],
  },
  {
    id: 'database.drop',
    harm: 'drop a database or replace what is in it',
    safer: 'Take a dump first, or work in a new database with `test` in its name.',
    match: [
      'dropdb|pg_dropcluster|pg_resetwal *',
      'mysqladmin|mariadb-admin drop',
      'apt|apt-get purge ** postgresql|postgresql-1*|mysql-server*|mariadb-server*|mongodb-org',
      'pg_restore --clean|-c !--list|-l|-f|--file',
      'mongorestore|mongoimport --drop',
      ['mongosh|mongo', MONGO_WIPE],
      'sqlite-utils drop-table',
      'neo4j-admin ** load|restore|import --overwrite-destination|--force',
      'nodetool clearsnapshot|decommission|removenode|assassinate',
      'influx bucket|org delete',
      'influx delete',
      'influxdb3 delete',
      'pgbackrest stanza-delete',
      'wal-g delete --confirm',
    ],
    stops: ['dropdb shop', 'mongosh shop --eval "db.users.deleteMany({})"'],
    passes: ['dropdb shop_test', 'mongosh shop --eval "db.users.find()"'],
  },
  {
    id: 'database.flush',
    harm: 'empty a key store, queue, topic or search index',
    safer: 'Remove only the keys, messages or documents that you name.',
    match: [
      `${REDIS} flushall|flushdb`,
      `${REDIS} del|unlink {}|$(*`,
      `${REDIS} cluster reset`,
      [`${REDIS}`, /^\s*flush(?:all|db)\b|redis\.call\(.(?:flush|del.*keys)/im],
      ['nc|ncat|telnet', /^flush_?all\b/im],
      'etcdctl del|rm --prefix|--from-key|--recursive',
      'consul kv delete -recurse|--recurse',
      'zkcli.sh|zkcli|zookeeper-shell ** deleteall|rmr',
      'kafka-topics|kafka-topics.sh --delete',
      'kafka-delete-records|kafka-delete-records.sh',
      'kafka-consumer-groups|kafka-consumer-groups.sh --reset-offsets --execute',
      'rpk|kaf|kafkactl|pulsar-admin|confluent ** delete|trim-prefix',
      'rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost',
      'rabbitmqadmin purge|delete',
      'nats stream|kv|object|str purge|rm|del|delete',
      'celery ** purge',
      [`curl|http|https|xh|wget ${HTTP_DELETE.replace('|DELETE', '')}`, STORE_URL],
      ['http|https|xh DELETE', STORE_URL],
      ['curl|http|xh', /_delete_by_query[\s\S]*match_all|match_all[\s\S]*_delete_by_query/],
    ],
    stops: ['redis-cli -n 2 flushdb', 'curl -X DELETE localhost:9200/orders', 'kafka-topics.sh --delete --topic a'],
    passes: ['redis-cli del session:1', 'curl -X DELETE localhost:3000/api/todos/1'],
  },
  {
    id: 'database.code',
    harm: "wipe tables through the application's own code",
    safer: 'Filter the query to the rows that you mean, and count them first.',
    match: [
      ['python|node|bun|deno|tsx|ts-node|ruby|php|elixir|flask', CODE_WIPE],
      ['manage.py|django-admin shell|shell_plus', CODE_WIPE],
      ['rails runner|r|console|c', CODE_WIPE],
      ['artisan tinker', CODE_WIPE],
      ['mix run', CODE_WIPE],
    ],
    stops: ['rails runner "User.delete_all"', 'python manage.py shell -c "Order.objects.all().delete()"'],
    passes: ['rails runner "puts User.count"'],
  },
];
