# In the clone: npm pack --pack-destination examples/refunds && docker build examples/refunds
FROM node:22-slim AS build
WORKDIR /app
COPY . .
RUN npm install ./ts-surety-*.tgz
RUN npm run build

FROM node:22-slim
WORKDIR /app
# The runtime's own package takes the place of the whole one, so the image has no prover. Prisma's optional
# peers would bring TypeScript back.
COPY --from=build /app/package.json /app/package-lock.json /app/node_modules/ts-surety/dist/runtime.tgz ./
RUN npm install --omit=dev --omit=optional --save-prod ./runtime.tgz
COPY --from=build /app/prisma prisma
COPY --from=build /app/dist dist
RUN npx surety verify dist
RUN chown node .
USER node
ENV HOST=0.0.0.0
CMD ["node", "dist/main.js"]
