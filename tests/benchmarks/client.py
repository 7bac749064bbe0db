"""A session that speaks Streamlit's protocol without a browser, so that thirty fit on a laptop."""

import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Client:
    @classmethod
    async def open(cls, url, page="", query=""):
        client = cls()
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        client.socket = await connect(
            address, max_size=None, compression=None, proxy=None, ping_interval=None
        )
        client.page, client.query, client.widgets, client.cached = page, query, {}, set()
        await client.run()
        return client

    async def run(self, label=None, **value):
        """Rerun, with one widget set as in `double_value=0.1`; return the seconds until done."""
        message = BackMsg()
        request = message.rerun_script
        request.page_name, request.query_string = self.page, self.query
        request.cached_message_hashes.extend(self.cached)
        if label:
            request.widget_states.widgets.add(id=self.widgets[label], **value)
        started = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        async for received in self.socket:
            if self._note(ForwardMsg.FromString(received)):
                return time.perf_counter() - started
        raise ConnectionError("The server closed the session.")

    def _note(self, message):
        if message.metadata.cacheable:
            self.cached.add(message.hash)
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        if kind := message.delta.new_element.WhichOneof("type"):
            element = getattr(message.delta.new_element, kind)
            assert kind != "exception", element.message
            if hasattr(element, "label") and hasattr(element, "id"):
                self.widgets[element.label] = element.id
        is_end = message.HasField("script_finished")
        return is_end and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
