# The full image has the compiler that better-sqlite3 needs where it has no binary.
# The lockfile pins better-sqlite3 12, which aborts if compiled on Node 24.19 or later. See docs/deploying.md.
FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json ./
# With scripts on, `prepare` would build before the source is here.
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY tsconfig.json ./
COPY src src
COPY templates templates
# The image holds what the package holds, so `files` in package.json is the one list.
RUN npm pack && tar -xzf intray-*.tgz && npm prune --omit=dev --ignore-scripts && mv node_modules package/

FROM node:22-bookworm-slim
COPY --from=build /app/package /app
RUN ln -s /app/dist/cli/main.js /usr/local/bin/intray && install -d -o node -g node /data
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080 DATABASE_URL=/data/intray.db
# A new Docker volume takes the owner of /data, and Fly.io gives its volume to the image's user.
USER node
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]
# No shell and no npm stand between a signal and Node.
ENTRYPOINT ["intray"]
CMD ["serve"]
